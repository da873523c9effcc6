# Completion for bash. The program knows its own commands, studies and parameters; where it has none, bash offers files.
# shellcheck shell=bash

_accelscope() {
    # Not COMP_WORDS, which is also cut at each = and :
    local line=${COMP_LINE:0:COMP_POINT} words
    # shellcheck disable=SC2162 # a backslash joins words here
    read -a words <<<"$line"
    [[ $line == *[^\\][[:space:]] ]] && words+=("")
    words=("${words[@]/#\~\//$HOME/}")
    words=("${words[@]#[\"\']}")
    words=("${words[@]%[\"\']}")

    COMPREPLY=()
    local word=${words[${#words[@]} - 1]} candidate
    local kept=${word%"$2"} # bash replaces only $2, the end of the word
    while IFS= read -r candidate; do
        # The names of a database's figures may be anyone's text.
        [[ $candidate == *[^[:alnum:]_.,=-]* ]] && printf -v candidate %q "$candidate"
        COMPREPLY+=("${candidate#"$kept"}")
    done < <("${words[0]}" --complete "${words[@]:1}" 2>/dev/null)

    # A value follows a name, and a comma may follow a value.
    [[ ${COMPREPLY[0]-} == *[=.] || $word == *=* ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _accelscope accelscope
