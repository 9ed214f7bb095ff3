#!/bin/sh
# Completes as refinject does, but for the file `src/rest.rs`, which shows that it was this
# command that the shell called. Any other run only records its arguments.
if [ "$1" = --complete ]; then
  [ -t 0 ] || [ -t 2 ] || exec refinject --exclude src/rest.rs "$@"
  exit 1
fi
printf '[%s]' "$@" >>~/received
echo >>~/received
echo '<ran>'
