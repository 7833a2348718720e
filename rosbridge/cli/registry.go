package cli

// registerNodes fills a session's registry.
func (a *app) registerNodes(s *session) error {
	return nil
}
