package list

import (
	"math/bits"
	"slices"
)

// Order returns the numbers below n in order of their keys, which hold no NUL,
// and of tie where keys are equal. It uses buffer if that is large enough.
//
// Keys share long prefixes, such as node.kubernetes.io/, which a comparison sort
// would read again and again. So a few bytes of each key are packed above its
// number, those integers are sorted, and only runs that agree go on to later bytes.
func Order(buffer []uint64, n int, key func(i int) string, tie func(i, j int) int) []uint64 {
	order := slices.Grow(buffer[:0], n)[:n]
	for i := range order {
		order[i] = uint64(i)
	}
	sortFrom(order, 0, (bits.Len(uint(n))+7)/8, key, tie)
	return order
}

// sortFrom sorts numbers of numberBytes whose keys agree before offset.
func sortFrom(order []uint64, offset, numberBytes int, key func(i int) string, tie func(i, j int) int) {
	number := uint64(1)<<(8*numberBytes) - 1
	for i, n := range order {
		order[i] = pack(key(int(n)), offset)&^number | n
	}
	slices.Sort(order)
	for len(order) > 0 {
		packed, run := order[0]&^number, 0
		for ; run < len(order) && order[run]&^number == packed; run++ {
			order[run] &= number
		}
		switch keysEnded := packed>>(8*numberBytes)&0xff == 0; {
		case run == 1:
		case keysEnded:
			slices.SortFunc(order[:run], func(i, j uint64) int { return tie(int(i), int(j)) })
		default:
			sortFrom(order[:run], offset+8-numberBytes, numberBytes, key, tie)
		}
		order = order[run:]
	}
}

// pack returns eight bytes of s from offset on, the first highest, with zeros past its end.
func pack(s string, offset int) (packed uint64) {
	if s = s[offset:]; len(s) >= 8 {
		return uint64(s[0])<<56 | uint64(s[1])<<48 | uint64(s[2])<<40 | uint64(s[3])<<32 |
			uint64(s[4])<<24 | uint64(s[5])<<16 | uint64(s[6])<<8 | uint64(s[7])
	}
	for i := range len(s) {
		packed |= uint64(s[i]) << (56 - 8*i)
	}
	return packed
}
