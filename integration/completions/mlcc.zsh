#compdef mlcc mlcc-retrain
# Completes from the programs' own help.

local program=$words[1] subcommand=$words[2] line
local -a names options match mbegin mend
for line in ${(f)"$(_call_program subcommands $program help)"}; do
    [[ $line =~ '^  ([a-z]+)  +(.*)' ]] && names+=("$match[1]:$match[2]")
done

if [[ $service == mlcc-retrain && $subcommand == -* ]]; then
    subcommand=train
elif (( CURRENT == 2 )) || [[ $subcommand == help ]]; then
    _describe subcommand names || _files
    return
elif (( ! ${names[(I)${(b)subcommand}:*]} )); then
    _files
    return
else
    shift words
    (( CURRENT-- ))
fi

for line in ${(f)"$(_call_program options $program $subcommand --help)"}; do
    [[ $line =~ '^  (--[a-z-]+) ([^ ]*)  +(.*)' ]] || continue
    case $match[1]:$match[2] in
    *:) options+=("$match[1]""[$match[3]]") ;;
    --allow:*) options+=("$match[1]=[$match[3]]:word:(all lto allocator huge-pages bind-local inline-stdio trim)") ;;
    --objective:*) options+=("$match[1]=[$match[3]]:objective:(speed balanced size)") ;;
    --strategy:*) options+=("$match[1]=[$match[3]]:strategy:(bayes random anneal neat)") ;;
    *) options+=("*$match[1]=[$match[3]]:$match[2]:_files") ;;
    esac
done
_arguments -S '--help[show the options]' $options '*:file:_files'
