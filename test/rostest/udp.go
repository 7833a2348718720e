package rostest

// WithoutSharedMemory returns a view of the world in which Fast DDS uses UDP on
// loopback only. Its shared memory is slow and unreliable at finding a process
// that has replaced a killed one.
func (w *World) WithoutSharedMemory() *World {
	return w.With("FASTRTPS_DEFAULT_PROFILES_FILE=" + w.File("fastdds-udp.xml", fastDDSLoopback))
}
