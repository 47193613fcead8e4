# `make help` lists the targets. Put your own settings in make/local.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-builtin-rules

-include make/local
include make/switch
include make/default_compiler_options
include make/programs
include make/tests
include make/lint
include make/install

.PHONY: help clean
help:
	@awk '/^## /{sub(/^## /, ""); n = index($$0, ": "); \
	  printf "  %-20s %s\n", substr($$0, 1, n - 1), substr($$0, n + 2)}' \
	  $(filter-out %.d,$(MAKEFILE_LIST))
	@echo "Variables: STAN_OPENCL, OPENCL_PLATFORM_ID, OPENCL_DEVICE_ID, CXX, O,"
	@echo "  CXXFLAGS, LDFLAGS, LDLIBS, EIGEN, BOOST, OPENCL, PREFIX"

## clean: remove all that was built
clean:
	$(RM) -r build doc/api compile_commands.json $(PROGRAMS)
