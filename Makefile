# make demo   runs the patrol mission on the simulator
# make test   installs what the tests need, and runs them
# make lint   runs go vet and golangci-lint, on the tagged code too
# make bench  runs the benchmarks, beside the peers that are installed
# make docs   regenerates docs/nodes.md
# make dist   builds a release archive and a .deb

GOLANGCI_LINT ?= github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
PACKAGES := gcc libc6-dev pkg-config cyclonedds-dev iproute2 dpkg-dev $(EXTRA_PACKAGES)
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
# Tests that need ROS 2 look for it in its usual prefix, and so does the lint of the rcl transport.
ROS_SETUP := $(firstword $(wildcard /opt/ros/*/setup.bash))
BENCHMARKS ?= $(notdir $(patsubst %/main.go,%,$(wildcard test/bench/*/main.go)))

.PHONY: build demo deps test lint bench docs

build:
	go build -o bin/bt_executor ./cmd/bt_executor

demo:
	go run ./cmd/bt_executor run config/trees/patrol.xml --sim

deps:
	@if command -v apt-get >/dev/null && [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(PACKAGES) 2>/dev/null | grep -cx installed)" != $(words $(PACKAGES)) ]; then \
		$(SUDO) apt-get update && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $(PACKAGES); \
	fi

test: deps
	go test -race -timeout 60m ./...

# Its cache holds paths, so one shared with a checkout that has since gone gives false findings.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint: LINT = $(or $(shell command -v golangci-lint),go run $(GOLANGCI_LINT)) run --timeout 20m
lint: deps
	go build ./...
	go vet ./...
	$(LINT) ./...
	$(LINT) --build-tags cyclone ./...
ifneq ($(ROS_SETUP),)
	bash -c '. $(ROS_SETUP) && packaging/with-ros $(LINT) --build-tags ros2 ./rosbridge/...'
else
	@echo "skipped: linting the rcl transport needs ROS 2"
endif

bench: deps
	@set -e; for area in $(BENCHMARKS); do printf '\n# %s\n\n' $$area; go run ./test/bench/$$area; done

docs:
	env -u AMENT_PREFIX_PATH go run ./cmd/bt_executor nodes --distro jazzy > docs/nodes.md

include packaging/dist.mk
