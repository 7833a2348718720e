//go:build !linux

package cli

func followLauncher() {}
