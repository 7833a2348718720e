# Sets GO_EXECUTABLE to a Go that can build this module, or stops and says what to install.

file(STRINGS "${PROJECT_SOURCE_DIR}/go.mod" go_needed REGEX "^go [0-9]")
string(REGEX MATCH "[0-9]+\\.[0-9]+" go_needed "${go_needed}")

if(GO_EXECUTABLE)
  set(go_candidates "${GO_EXECUTABLE}")
else()
  string(REPLACE ":" ";" go_candidates "$ENV{PATH}")
  list(APPEND go_candidates /usr/local/go/bin /snap/bin "/usr/lib/go-${go_needed}/bin")
  list(TRANSFORM go_candidates APPEND /go)
  list(REMOVE_DUPLICATES go_candidates)
endif()

set(go_rejected "")
foreach(candidate IN LISTS go_candidates)
  if(NOT EXISTS "${candidate}" OR IS_DIRECTORY "${candidate}")
    continue()
  endif()
  # Asked inside the module, Go 1.21 and later fetch a newer toolchain if they may.
  execute_process(COMMAND "${candidate}" version
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    OUTPUT_VARIABLE answer ERROR_VARIABLE complaint)
  if(answer MATCHES "go([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_GREATER_EQUAL go_needed)
    set(GO_EXECUTABLE "${candidate}")
    return()
  endif()
  string(STRIP "${answer}${complaint}" answer)
  string(APPEND go_rejected " ${candidate}: ${answer}\n")
endforeach()

if(NOT go_rejected)
  set(go_rejected " No go was found.\n")
endif()
message(FATAL_ERROR
  " bt_executor needs Go ${go_needed} or later.\n"
  "${go_rejected}"
  " Install it with \"sudo snap install go --classic\", or into /usr/local/go from https://go.dev/dl/.\n"
  " To name one yourself: colcon build --cmake-args -DGO_EXECUTABLE=/path/to/go")
