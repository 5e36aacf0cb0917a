#!/bin/sh
# Runs BOCA's comparison as an ICPC output validator: run INPUT ANSWER FEEDBACK/
# It ends with 4 for a right output, 5 for a presentation error and 6 for a wrong answer.
cat > "$3/output.txt" || exit 1
"$(dirname "$0")/compare/@NAME@" "$3/output.txt" "$2" "$1" < /dev/null > "$3/said.txt" 2>&1
status=$?
# BOCA shows the judges only the last line.
tail -n 1 "$3/said.txt" > "$3/judgemessage.txt"
case $status in
  4) exit 42 ;;
  5 | 6) exit 43 ;;
esac
cat "$3/judgemessage.txt" >&2
echo "The comparison ended with exit status $status, not 4, 5 or 6." >&2
exit 1
