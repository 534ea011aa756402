# As R_MAKEVARS_USER: makes warnings in our own files errors, and caches the objects.
# Libraries become system headers, and the generated file is exempt.
CXX17 = ccache g++
CXX17FLAGS = -O2 -Wall -Wextra -pedantic -Werror $(subst -I,-isystem,$(CLINK_CPPFLAGS))
RcppExports.o: CXX17FLAGS = -O2 -w
