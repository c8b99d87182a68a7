# Writes corrmatch.1.gz from `template` and the --help of each of `program`'s `commands`, so that
# options are described once. Run with `cmake -P`.

# --help lists a name, and from column 31 its description. Names become tagged paragraphs.
string(REPEAT "[^\n]" 27 name_column)
string(REPEAT " " 30 indent)

set(command_sections "")
foreach(command IN LISTS commands)
  execute_process(COMMAND ${program} ${command} --help OUTPUT_VARIABLE help
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" help "${help}")
  string(REGEX REPLACE "\n${indent}" "\n\\\\&" help "${help}")
  string(REGEX REPLACE "\n  (${name_column}) ([^\n]+)" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&\\2" help "${help}")
  string(REGEX REPLACE "\n  ([^\n]+)" "\n.TP\n\\\\fB\\1\\\\fR" help "${help}")
  string(REGEX REPLACE "\\\\fB +" "\\\\fB" help "${help}")
  string(REGEX REPLACE " +\\\\fR" "\\\\fR" help "${help}")
  string(REGEX REPLACE "\n+([A-Za-z]+:)" "\n.PP\n\\1" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(STRIP "${help}" help)
  string(APPEND command_sections ".SS corrmatch ${command}\n${help}\n")
endforeach()

string(STRIP "${command_sections}" command_sections)
configure_file(${template} corrmatch.1 @ONLY)
file(ARCHIVE_CREATE OUTPUT corrmatch.1.gz PATHS corrmatch.1 FORMAT raw COMPRESSION GZip)
