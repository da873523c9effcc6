#compdef accelscope
# Completion for zsh. The program knows its own commands, studies and parameters; where it has none, zsh offers files.

local -a candidates
candidates=(${(f)"$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
if (( ! $#candidates )); then
    compset -P '*[=,]'
    _files
elif [[ $candidates[1] == *(=*|.) ]]; then
    compadd -S '' -a candidates
else
    compadd -a candidates
fi
