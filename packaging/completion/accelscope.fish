# Completion for fish. The program knows its own commands, studies and parameters; where it has none, fish offers files.

function __accelscope_candidates
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor)
    $words[1] --complete $words[2..] "$word" 2>/dev/null
end

complete --command accelscope --condition '__accelscope_candidates | string length --quiet' --no-files \
    --arguments '(__accelscope_candidates)'
