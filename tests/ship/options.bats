# --help, the man page and both completions, against src/cli/args/option_table.c.
# The completions are typed into real shells, where Escape and * inserts every match.

load ../cli/helpers

sorted_words() {
    tr -s ' \n' '\n' | sed '/^$/d; s/=$//' | LC_ALL=C sort | xargs
}

option_names() {
    grep -oE '(^| )--?[a-z][a-z-]*' | sorted_words
}

# A line for each spelling in the table: OPTION flag, or OPTION PLACEHOLDER.
table() {
    awk -F', ' '/^    \{"[A-Z]/ {
        gsub(/["\047]/, "")
        kind = $4 == "NULL" ? "flag" : $4
        if ($2 != "0") print "-" $2, kind
        if ($3 != "NULL") print "--" $3, kind
    }' "$ROOT/src/cli/args/option_table.c"
}

# A line for each option that takes one of a few words: OPTION WORD...
choices() {
    "$SEAMCARVE" --help | awk '
        /^ +-/ { option = $1 ~ /,$/ ? $2 : $1 }
        substr($0, 1, 28) ~ /^ +$/ { gsub(/,| or( |$)/, " "); words[option] = words[option] $0 }
        END { for (option in words) print option, words[option] }'
}

# completed SHELL: types each line of the input after "seamcarve ", completes it, and prints it.
completed() {
    local start
    # shellcheck disable=SC2016 # for the other shell to expand
    echo 'seamcarve() { cat <<<"$*" >>../completed; }' >../rc
    if [[ $1 == bash ]]; then
        start='bash --noprofile --rcfile ../rc -i'
        echo "source '$ROOT/completions/seamcarve'" >>../rc
    else
        start='zsh --no-globalrcs -i'
        cat ../rc - >../.zshrc <<-END
		fpath=('$ROOT/completions' \$fpath)
		autoload -U compinit && compinit -u -D
		zle -C insert-all complete-word _generic
		zstyle ':completion:insert-all:*' completer _all_matches _complete
		zstyle ':completion:insert-all:*' insert true
		zstyle ':completion:*' verbose no
		bindkey -e && bindkey '\e*' insert-all
		END
    fi
    rm -f ../completed
    { sed 's/.*/seamcarve &\x1b*/' && echo exit; } |
        HOME=$PWD/.. ZDOTDIR=$PWD/.. INPUTRC=/dev/null TERM=dumb \
            timeout 60 script -qc "$start" /dev/null >../screen
    cat ../completed
}

offers_every_option() {
    diff <(table | option_names | xargs -n 1) <(completed "$1" <<<- | sorted_words | xargs -n 1)
}

offers_every_choice() {
    choices >../choices
    grep -q '^--format .* null$' ../choices
    diff <(while read -r line; do sorted_words <<<"$line"; done <../choices) \
        <(sed 's/ .*/ /' ../choices | completed "$1" | while read -r line; do sorted_words <<<"$line"; done)
    [ "$(completed "$1" <<<--energy=g | sorted_words)" = --energy=gradient ]
}

# After a flag comes an input, and after any other option its value: a file only for some.
offers_files_where_they_belong() {
    touch zebra.jpg
    diff <(table | awk '$1 !~ /^--(help|version)$/ {
               print $1, $2 ~ /^(flag|FILE|REGION|LIST|DEST)$/ ? "zebra.jpg" : "z" }') \
        <(table | awk '$1 !~ /^--(help|version)$/ { print $1, "z" }' | completed "$1")
}

@test "--help has every option in the table, and no other" {
    table | grep -x -- '-w N|N%'
    [ "$("$SEAMCARVE" --help | grep -E '^ +-' | cut -c 1-25 | option_names)" = "$(table | option_names)" ]
}

@test "the man page has an entry for every option, with its choices, and for no other" {
    sed 's/\\f.//g; s/\\-/-/g' "$ROOT/man/seamcarve.1" >page
    diff <(table | option_names | xargs -n 1) <(sed -n '/^\.TP/{n;p}' page | option_names | xargs -n 1)
    choices >../choices
    [ -s ../choices ]
    while read -r option words; do
        sed -n "/^$option [A-Z]*$/,/^\.\(TP\|S[HS]\)/p" page >entry
        for word in $words; do
            grep -qw -- "$word" entry || { echo "$option lacks $word" && false; }
        done
    done <../choices
}

@test "bash completes every option, its choices, and files where they belong" {
    offers_every_option bash
    offers_every_choice bash
    offers_files_where_they_belong bash
}

@test "zsh completes every option, its choices, and files where they belong" {
    offers_every_option zsh
    offers_every_choice zsh
    offers_files_where_they_belong zsh
}
