package rows

import (
	"os"
	"strconv"
	"testing"
)

var kept []byte
var extra, _ = strconv.Atoi(os.Getenv("EXTRA"))

func load(count int) {
	for i := 0; i < count; i++ {
		kept = make([]byte, 64)
	}
}

func parseRow() {
	for i := 0; i < extra; i++ {
		kept = make([]byte, 64)
	}
}

func BenchmarkRows(b *testing.B) {
	load(5000)
	for i := 0; i < b.N; i++ {
		load(10)
		parseRow()
	}
}
