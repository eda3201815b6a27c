// Ten Go benchmarks of ordinary code. With HEAVIER=1, sort and json do a tenth more work.
package kernels

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/rand"
	"os"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"testing"
)

var sink int

func BenchmarkKernel(b *testing.B) {
	numbers := rand.New(rand.NewSource(1)).Perm(500)
	text := fmt.Sprint(numbers)
	data := []byte(text)
	pattern := regexp.MustCompile(`4\d9`)
	for _, kernel := range []struct {
		name string
		run  func() int
	}{
		{"sort", func() int { own := append([]int{}, numbers...); sort.Ints(own); return own[0] }},
		{"json", func() int { out, _ := json.Marshal(numbers); return len(out) }},
		{"md5", func() int { return int(md5.Sum(data)[0]) }},
		{"fnv", func() int { hash := fnv.New32(); hash.Write(data); return int(hash.Sum32()) }},
		{"base64", func() int { return len(base64.StdEncoding.EncodeToString(data)) }},
		{"fields", func() int { return len(strings.Fields(text)) }},
		{"regexp", func() int { return len(pattern.FindAllString(text, -1)) }},
		{"quote", func() int { return len(strconv.Quote(text)) }},
		{"replace", func() int { return len(bytes.ReplaceAll(data, []byte(" "), []byte(", "))) }},
		{"map", func() int {
			counts := map[int]int{}
			for _, number := range numbers {
				counts[number%128]++
			}
			return len(counts)
		}},
	} {
		rounds := 10
		if os.Getenv("HEAVIER") == "1" && (kernel.name == "sort" || kernel.name == "json") {
			rounds = 11
		}
		b.Run(kernel.name, func(b *testing.B) {
			for i := 0; i < b.N*rounds; i++ {
				sink = kernel.run()
			}
		})
	}
}
