timeout 0.05 sleep 20
[ $? = 124 ] || exit 1
sleep 20 &
kill $! && cat "$(mktemp)" && echo ok
