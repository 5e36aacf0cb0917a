#!/bin/sh
# Runs a testlib validator as an ICPC input validator.
here=$(dirname "$0")
. "$here/programs.sh"

if [ -n "$GRADER_REPORT_BOUNDS" ] && [ -n "$tells_bounds" ]; then
  validator "$@" --testOverviewLogFileName overview.log || exit 43
  [ -f overview.log ] || exit 42
  while IFS= read -r line; do
    case $line in \"*\":*) ;; *) continue ;; esac
    name=${line#\"} low=0 high=0
    case $line in *min-value-hit*) low=1 ;; esac
    case $line in *max-value-hit*) high=1 ;; esac
    printf 'bound\t%s\t*\t*\t%s\t%s\n' "${name%\":*}" $low $high
  done < overview.log
else
  validator "$@" || exit 43
fi
exit 42
