# From the repository's root:
#
#   docker build -f docker/Dockerfile -t bt_executor --build-arg DISTRO=humble .
ARG DISTRO=jazzy
ARG BASE_IMAGE=ros:${DISTRO}-ros-base
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS go

FROM ${BASE_IMAGE} AS base
ARG DISTRO
# What the base image lacks. Add the packages that define your own actions.
ARG PACKAGES="ros-${DISTRO}-bond ros-${DISTRO}-nav2-msgs ros-${DISTRO}-rmw-cyclonedds-cpp"
RUN if [ -n "$PACKAGES" ]; then \
      apt-get update && apt-get install -y --no-install-recommends $PACKAGES && rm -rf /var/lib/apt/lists/*; \
    fi

FROM base AS build
ARG DISTRO
COPY --from=go /usr/local/go /usr/local/go
WORKDIR /ws/src/bt_executor
COPY go.mod go.sum ./
RUN /usr/local/go/bin/go mod download
COPY . .
WORKDIR /ws
RUN . "/opt/ros/$DISTRO/setup.sh" && colcon build --merge-install --install-base /opt/bt_executor

FROM base
COPY --from=build /opt/bt_executor /opt/bt_executor
RUN useradd --uid 10001 --create-home robot && install -d -o robot /var/lib/bt_executor
USER 10001
WORKDIR /home/robot
# Keep this volume, and a restarted executor cancels the goals that a killed one left running.
ENV ROS_HOME=/var/lib/bt_executor
VOLUME /var/lib/bt_executor
# exec makes the executor process 1, so "docker stop" reaches it.
ENTRYPOINT ["/bin/bash", "-c", "source /opt/bt_executor/setup.bash && exec bt_executor \"$@\"", "bt_executor"]
CMD []
