# Include this file from CmdStan's make/local. It changes the build of only those
# models that use the library. STAN_MATH_GPU=false builds them on Stan's own
# functions, without OpenCL.

SMG_HERE := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
SMG_ROOT := $(abspath $(SMG_HERE)/../../../..)

STAN_MATH_GPU ?= true
SMG_SWITCH := $(shell echo '$(subst ',,$(strip $(STAN_MATH_GPU)))' | tr A-Z a-z)
SMG_ON := $(filter true 1 yes on,$(SMG_SWITCH))
ifneq ($(filter-out true 1 yes on false 0 no off,$(SMG_SWITCH)),)
  $(error STAN_MATH_GPU is "$(STAN_MATH_GPU)"; use true or false)
endif

# conda's compiler sees neither the system's OpenCL headers nor its loader.
ifeq ($(shell uname -s),Darwin)
  STAN_MATH_GPU_LIBS ?= -framework OpenCL
else
  STAN_MATH_GPU_LIBS ?= $(or $(firstword $(wildcard \
    /usr/lib/*-linux-gnu/libOpenCL.so /usr/lib64/libOpenCL.so /usr/lib/libOpenCL.so)),-lOpenCL)
endif
ifneq ($(STAN_OPENCL),)
  LDLIBS_OPENCL ?= $(STAN_MATH_GPU_LIBS)
endif

# The goals that use the library, and the C++ that their users give CmdStan.
SMG_USER_HEADER = $(or $(filter-out $(SMG_HERE)/%,$(USER_HEADER)),$(wildcard $(dir $1)user_header.hpp))
SMG_MODELS := $(foreach goal,$(MAKECMDGOALS),$(if $(shell $(SMG_HERE)/uses_library.sh \
  '$(patsubst %.exe,%,$(patsubst %.hpp,%,$(goal))).stan' '$(call SMG_USER_HEADER,$(goal))' \
  '$(filter --include-paths=%,$(STANCFLAGS))'),$(goal)))

# Stan's header comes first, so that its precompiled form is used. CmdStan includes the
# user's header itself if the user has asked for --allow-undefined too.
SMG_CXXFLAGS = -idirafter $(SMG_ROOT) \
  $(if $(SMG_ON),-DSTAN_MATH_GPU -isystem $(OPENCL),-DSTAN_MATH_GPU_OFF) \
  -include $(STAN)src/stan/model/model_header.hpp -include $(SMG_ROOT)/stan/math/gpu/cmdstan.hpp \
  $(if $(findstring allow-undefined,$(STANCFLAGS)),,$(addprefix -include ,$(call SMG_USER_HEADER,$@)))

# A model is built again when the library or the switch changes. A hidden file beside it
# holds the switch. CmdStan runs stanc through $(WINE), so its flags stay the user's.
SMG_STAMP = $(dir $1).$(notdir $1).stan_math_gpu
define SMG_RULES
  $1: WINE := $(SMG_HERE)/run_stanc.sh
  $1: CXXFLAGS_PROGRAM += $$(SMG_CXXFLAGS)
  $1: override LDLIBS += $(if $(SMG_ON),$$(STAN_MATH_GPU_LIBS))
  $1 $(if $(filter true,$(KEEP_OBJECT)),$(basename $1).o): $(call SMG_STAMP,$1) \
    $(call SMG_USER_HEADER,$1) $(shell find $(SMG_ROOT)/stan/math/gpu -type f)
  $(call SMG_STAMP,$1): stan_math_gpu_always
	@echo '$(if $(SMG_ON),on,off)' | cmp -s - $$@ || echo '$(if $(SMG_ON),on,off)' > $$@
endef

ifneq ($(strip $(SMG_MODELS)),)
  .PHONY: stan_math_gpu_always
  $(foreach model,$(SMG_MODELS),$(eval $(call SMG_RULES,$(model))))
  ifeq ($(wildcard $(addsuffix user_header.hpp,$(dir $(MAKECMDGOALS)))),)
    USER_HEADER ?= $(SMG_HERE)/no_user_header.hpp
  endif
endif
