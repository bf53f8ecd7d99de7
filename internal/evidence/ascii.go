package evidence

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// leadingNumber reads the digits that text starts with.
func leadingNumber(text string) (n int, rest string, ok bool) {
	i := 0
	for ; i < len(text) && i < 9 && isDigit(text[i]); i++ {
		n = 10*n + int(text[i]-'0')
	}
	return n, text[i:], i > 0
}
