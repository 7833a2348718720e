# "make dist" fills dist/ with:
#   a static archive for each architecture, which checks, draws and simulates;
#   a .deb for this machine's, which also reaches robots, through Cyclone DDS.

VERSION ?= $(shell sed -n 's|.*<version>\(.*\)</version>.*|\1|p' package.xml)
DIST ?= dist
DIST_ARCHS ?= amd64 arm64

dist_build = go build -trimpath -buildvcs=false -ldflags '-s -w -X bt_executor/rosbridge/cli.Version=$(VERSION)'
dist_stage = $(DIST)/stage
dist_share = $(dist_stage)/share
dist_archives = $(DIST_ARCHS:%=dist-archive-%)
deb_root = $(dist_stage)/debian/bt-executor

.PHONY: dist dist-share dist-deb $(dist_archives)

dist: $(dist_archives) dist-deb
	rm -rf $(dist_stage)
	cd $(DIST) && sha256sum *.tar.gz *.deb > SHA256SUMS

dist-share:
	rm -rf $(dist_stage)
	mkdir -p $(addprefix $(dist_share)/,bt_executor doc/bt-executor bash-completion/completions zsh/vendor-completions fish/vendor_completions.d)
	cp -r config $(wildcard examples) packaging/systemd $(dist_share)/bt_executor
	cp -r README.md docs $(dist_share)/doc/bt-executor
	cp LICENSE $(dist_share)/doc/bt-executor/copyright
	CGO_ENABLED=0 $(dist_build) -o $(dist_stage)/bt_executor ./cmd/bt_executor
	$(dist_stage)/bt_executor completion bash > $(dist_share)/bash-completion/completions/bt_executor
	$(dist_stage)/bt_executor completion zsh > $(dist_share)/zsh/vendor-completions/_bt_executor
	$(dist_stage)/bt_executor completion fish > $(dist_share)/fish/vendor_completions.d/bt_executor.fish

$(dist_archives): name = bt_executor-$(VERSION)-linux-$*
$(dist_archives): dist-archive-%: dist-share
	CGO_ENABLED=0 GOOS=linux GOARCH=$* $(dist_build) -o $(dist_stage)/$(name)/bin/bt_executor ./cmd/bt_executor
	cp -r $(dist_share) $(dist_stage)/$(name)
	tar -C $(dist_stage) --owner=0 --group=0 --mode=go=u-w -czf $(DIST)/$(name).tar.gz $(name)

dist-deb: deps dist-share
	$(dist_build) -tags cyclone -o $(deb_root)/usr/bin/bt_executor ./cmd/bt_executor
	cp -r $(dist_share) $(deb_root)/usr
	mkdir $(deb_root)/DEBIAN
	chmod -R go=u-w $(deb_root)
	cp packaging/deb-control $(dist_stage)/debian/control
	printf 'bt-executor ($(VERSION)) stable; urgency=medium\n\n  * Release.\n\n -- %s  %s\n' \
		"$$(sed -n 's/^Maintainer: //p' packaging/deb-control)" "$$(date -R)" > $(dist_stage)/debian/changelog
	cd $(dist_stage) && dpkg-shlibdeps debian/bt-executor/usr/bin/bt_executor && dpkg-gencontrol -Pdebian/bt-executor
	dpkg-deb --root-owner-group --build $(deb_root) $(DIST)
