// small takes a tenth of the time, times the argument.
package main

import (
	"os"
	"strconv"
)

var sink int

//go:noinline
func hot(steps int) {
	for i := 0; i < steps; i++ {
		sink = sink*31 + 7
	}
}

//go:noinline
func small(steps int) {
	for i := 0; i < steps; i++ {
		sink = sink*33 + 5
	}
}

func main() {
	factor, _ := strconv.Atoi(os.Args[1])
	for round := 0; round < 20; round++ {
		hot(900000)
		small(100000 * factor)
	}
}
