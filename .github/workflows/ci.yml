name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  without-ros:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make test dist

  ros:
    strategy:
      fail-fast: false
      matrix:
        distro: [humble, jazzy]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: ros:${{ matrix.distro }}-ros-base
      # For the network namespaces that the tests make.
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Install the dependencies
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update
          apt-get install -y --no-install-recommends iproute2 "ros-$ROS_DISTRO-rmw-cyclonedds-cpp"
          rosdep update --rosdistro "$ROS_DISTRO"
          rosdep install -y --from-paths . --ignore-src --skip-keys golang-go
      - run: go test -timeout 45m ./...
