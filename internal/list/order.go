package list

import (
	"math/bits"
	"slices"
	"strings"
)

// Order returns the numbers below n in order of their keys, which hold no NUL,
// and of tie where keys are equal. It uses buffer if that is large enough.
//
// Keys share long prefixes, such as node.kubernetes.io/, which a comparison sort
// would read again and again. So a few bytes of each key are packed above its
// number, those integers are sorted, and only runs that agree go on to later bytes.
func Order(buffer []uint64, n int, key func(i int) string, tie func(i, j int) int) []uint64 {
	buffer = slices.Grow(buffer[:0], 2*n)[:2*n]
	order := buffer[:n]
	for i := range order {
		order[i] = uint64(i)
	}
	s := sorter{numberBytes: (bits.Len(uint(n)) + 7) / 8, key: key, tie: tie}
	s.sortFrom(0, order, buffer[n:])
	return order
}

type sorter struct {
	numberBytes int // the low bytes of each integer, which hold its number
	key         func(i int) string
	tie         func(i, j int) int
}

// sortFrom sorts numbers whose keys agree before offset.
func (s sorter) sortFrom(offset int, order, spare []uint64) {
	numberMask := uint64(1)<<(8*s.numberBytes) - 1
	for i, n := range order {
		order[i] = pack(s.key(int(n))[offset:])&^numberMask | n
	}
	sortIntegers(order, spare, numberMask)
	for len(order) > 0 {
		packed := order[0] &^ numberMask
		run := 0
		for ; run < len(order) && order[run]&^numberMask == packed; run++ {
			order[run] &= numberMask
		}
		switch keysEnded := packed>>(8*s.numberBytes)&0xff == 0; {
		case run == 1:
		case run == 2:
			if s.compare(order[0], order[1]) > 0 {
				order[0], order[1] = order[1], order[0]
			}
		case keysEnded:
			slices.SortFunc(order[:run], s.compare)
		default:
			s.sortFrom(offset+8-s.numberBytes, order[:run], spare)
		}
		order = order[run:]
	}
}

func (s sorter) compare(i, j uint64) int {
	if c := strings.Compare(s.key(int(i)), s.key(int(j))); c != 0 {
		return c
	}
	return s.tie(int(i), int(j))
}

// pack returns the first eight bytes of s, the first highest, with zeros past its end.
func pack(s string) (packed uint64) {
	if len(s) >= 8 {
		return uint64(s[0])<<56 | uint64(s[1])<<48 | uint64(s[2])<<40 | uint64(s[3])<<32 |
			uint64(s[4])<<24 | uint64(s[5])<<16 | uint64(s[6])<<8 | uint64(s[7])
	}
	for i := range len(s) {
		packed |= uint64(s[i]) << (56 - 8*i)
	}
	return packed
}

// sortIntegers sorts different integers by all but their ignored bits. It counts where
// slices.Sort would compare and branch, which a processor cannot predict.
func sortIntegers(integers, spare []uint64, ignored uint64) {
	var differences uint64
	for _, x := range integers {
		differences |= (x ^ integers[0]) &^ ignored
	}
	if differences == 0 {
		return
	}
	spare = spare[:len(integers)]
	copy(spare, integers)
	if len(integers) <= few {
		for _, x := range spare {
			integers[countBelow(spare, x)] = x
		}
		return
	}

	// Deal them into piles by their highest bits that differ, and sort each pile.
	const piles = 32
	shift := max(bits.Len64(differences)-bits.Len(piles-1), 0)
	var next [piles]int
	for _, x := range spare {
		next[x>>shift%piles]++
	}
	start := 0
	for pile, size := range next {
		next[pile] = start
		start += size
	}
	for _, x := range spare {
		integers[next[x>>shift%piles]] = x
		next[x>>shift%piles]++
	}
	start = 0
	for _, end := range next {
		if end-start > 1 {
			sortIntegers(integers[start:end], spare, ignored)
		}
		start = end
	}
}

func countBelow(integers []uint64, x uint64) (n uint64) {
	for _, y := range integers {
		_, isBelow := bits.Sub64(y, x, 0)
		n += isBelow
	}
	return n
}
