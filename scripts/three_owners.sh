#!/usr/bin/env bash
# Three owners on this machine mine their baskets together. Each is a process with its own file and key, and they talk
# over loopback. The result is then compared with mining the pooled baskets, which no real owner could do.
set -euo pipefail

ruleveil=${RULEVEIL:-$(cd "$(dirname "$0")/.." && pwd)/build/release/ruleveil}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

owners=(east north west)
query=(--min-support 1% --min-confidence 0.8 --sort confidence)
read -r -a ports < <(python3 -c '
import socket
print(*(free.getsockname()[1] for free in [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]))')

"$ruleveil" generate --rows 10000 --items 300 --mean-length 8 --patterns 100 -o pooled.dat
sed -n '1,1500p' pooled.dat >east.dat
sed -n '1501,7000p' pooled.dat >north.dat
sed -n '7001,$p' pooled.dat >west.dat

for index in "${!owners[@]}"; do
  "$ruleveil" joint keygen --as "${owners[index]}" --address "127.0.0.1:${ports[index]}" --quiet >>roster.toml
done
cat roster.toml

jobs=()
for owner in "${owners[@]}"; do
  "$ruleveil" joint mine "$owner.dat" --roster roster.toml --as "$owner" --partition horizontal "${query[@]}" \
    -o "$owner.csv" 2> >(sed "s/^/$owner: /" >&2) &
  jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done

"$ruleveil" mine pooled.dat "${query[@]}" -o pooled.csv --quiet
for owner in "${owners[@]}"; do cmp "$owner.csv" pooled.csv; done
head -n 4 pooled.csv
echo "All three owners have the $(($(wc -l <pooled.csv) - 1)) rules of the pooled data."
