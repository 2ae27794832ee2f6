package report

import "slices"

// WithoutRepeats keeps the first of equal items. It changes the list, as [slices.DeleteFunc] does.
func WithoutRepeats[List ~[]Item, Item comparable](list List) List {
	seen := map[Item]bool{}
	return slices.DeleteFunc(list, func(item Item) bool {
		isRepeat := seen[item]
		seen[item] = true
		return isRepeat
	})
}
