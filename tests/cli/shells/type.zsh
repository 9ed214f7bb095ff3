# Usage: zsh -f type.zsh SHELL SETUP LINE...
# Types SETUP and then each LINE into the interactive SHELL, on a pseudo-terminal. SETUP makes the
# prompt `ready>`, and each LINE runs a command that prints `<ran>`.
zmodload zsh/zpty zsh/system

# The time limit only turns a hang into a failure.
await() {
    local screen chunk
    until [[ $screen == $~1 ]]; do
        if ! sysread -i $terminal -t 60 chunk; then
            print -ru2 -- "no $1 in: ${(V)screen}"
            exit 1
        fi
        screen+=$chunk
    done
}

zpty shell $1
terminal=$REPLY
zpty -w shell $2
await '*ready\>*'
for line in $@[3,-1]; do
    zpty -wn shell $line$'\r'
    await '*\<ran\>*ready\>*'
done
zpty -d shell
