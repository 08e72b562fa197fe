#!/usr/bin/env bats
# The helpers that the other tests' comparisons rest on.

load helpers

@test "comparing the pixels of two unreadable files fails a test, either way" {
    for kind in photo video; do
        printf '%s\n' "load '$ROOT/tests/cli/helpers'" "load '$ROOT/tests/cli/${kind}_helpers'" >inner.bats
        for comparison in '=' '!='; do
            echo "@""test '$comparison' { [ \"\$(pixels missing.png)\" $comparison \"\$(pixels absent.png)\" ]; }"
        done >>inner.bats
        run -1 bats --tap inner.bats
        [ "$(grep -c '^not ok' <<<"$output")" -eq 2 ]
        [[ $output == *"nothing could be read by: "* ]]
    done
}
