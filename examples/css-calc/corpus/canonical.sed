# The two libraries differ in a leading zero, and in a calc() around a lone value.
s/(^|[^0-9])0\./\1./g
s/^calc\((-?[0-9.]+[a-z%]*)\)$/\1/
