cmake_minimum_required(VERSION 4.4)
project(shaders NONE)

find_program(SHADERHONE shaderhone REQUIRED)

# An unchanged output keeps its timestamp, so a stamp file records that the step ran.
foreach(name lit.vert lit.frag)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/../shaders/${name}")
  add_custom_command(
    OUTPUT "${name}.stamp"
    BYPRODUCTS "${name}"
    COMMAND "${SHADERHONE}" optimize --depfile "${name}.d" --depfile-target "${name}.stamp"
            -o "${name}" "${source}"
    COMMAND "${CMAKE_COMMAND}" -E touch "${name}.stamp"
    DEPENDS "${source}"
    DEPFILE "${name}.d"
    VERBATIM)
  list(APPEND stamps "${name}.stamp")
endforeach()

add_custom_target(shaders ALL DEPENDS ${stamps})
