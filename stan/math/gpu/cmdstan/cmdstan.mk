# Include this file from CmdStan's make/local. STAN_MATH_GPU=false builds the
# same models on Stan's own functions, without OpenCL.

SMG_HERE := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
SMG_ROOT := $(abspath $(SMG_HERE)/../../../..)

STAN_MATH_GPU ?= true
SMG_SWITCH := $(shell echo '$(subst ',,$(strip $(STAN_MATH_GPU)))' | tr A-Z a-z)
SMG_ON := $(filter true 1 yes on,$(SMG_SWITCH))
ifneq ($(filter-out true 1 yes on false 0 no off,$(SMG_SWITCH)),)
  $(error STAN_MATH_GPU is "$(STAN_MATH_GPU)"; use true or false)
endif

override STANCFLAGS += --allow-undefined --include-paths=$(SMG_HERE)
CXXFLAGS_PROGRAM += -idirafter $(SMG_ROOT)

# conda's compiler sees neither the system's OpenCL headers nor its loader.
ifeq ($(shell uname -s),Darwin)
  STAN_MATH_GPU_LIBS ?= -framework OpenCL
else
  STAN_MATH_GPU_LIBS ?= $(or $(firstword $(wildcard \
    /usr/lib/*-linux-gnu/libOpenCL.so /usr/lib64/libOpenCL.so /usr/lib/libOpenCL.so)),-lOpenCL)
endif
ifdef SMG_ON
  CXXFLAGS_PROGRAM += -isystem $(OPENCL)
  override LDLIBS += $(STAN_MATH_GPU_LIBS)
endif
ifneq ($(STAN_OPENCL),)
  LDLIBS_OPENCL ?= $(STAN_MATH_GPU_LIBS)
endif

# CmdStan rebuilds a model when USER_HEADER is newer. So that is a small file,
# rewritten whenever the switch or any of the library's files changes. It also
# includes the header that the user had named.
SMG_HASH := \#
SMG_OWN := $(USER_HEADER)
override USER_HEADER := $(CURDIR)/stan_math_gpu_user_header.hpp
SMG_LINES := '// $(shell find $(SMG_ROOT)/stan/math/gpu $(SMG_OWN) -type f | sort | xargs cat | cksum)' \
  '$(if $(SMG_ON),$(SMG_HASH)define STAN_MATH_GPU,$(SMG_HASH)define STAN_MATH_GPU_OFF)' \
  '$(SMG_HASH)include <stan/model/model_header.hpp>' \
  '$(SMG_HASH)include <stan/math/gpu/cmdstan.hpp>' \
  '$(if $(SMG_OWN),$(SMG_HASH)include "$(abspath $(SMG_OWN))")'
$(shell printf '%s\n' $(SMG_LINES) | cmp -s - $(USER_HEADER) || printf '%s\n' $(SMG_LINES) > $(USER_HEADER))
