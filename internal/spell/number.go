package spell

import (
	"fmt"
	"strings"
)

// CheckWhole refuses the text of a whole number, such as 1.000, whose point may
// be there to set off the thousands.
func CheckWhole(text string) error {
	whole, ok := strings.CutSuffix(strings.TrimSpace(text), ".000")
	if digits := strings.TrimPrefix(whole, "-"); !ok || digits == "" || len(digits) > 3 || digits[0] == '0' || strings.Trim(digits, "0123456789") != "" {
		return nil
	}
	return fmt.Errorf("%q could mean %s or %[2]s000: write one of those", text, whole)
}
