# Include this file from CmdStan's make/local. It changes the build of only those
# models that use the library, or of all with STAN_MATH_GPU_AUTO=true.
# STAN_MATH_GPU=false builds them on Stan's own functions, without OpenCL.

# It may also come through MAKEFILES, and then counts once.
ifndef SMG_HERE
SMG_ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../../../..)
# make cannot work with a path that has spaces, so such a one gets a link in bin/.
ifeq ($(wildcard $(SMG_ROOT)/stan/math/gpu/cmdstan/cmdstan.mk),)
  SMG_ROOT := $(abspath $(shell file='$(subst ','\'',$(MAKEFILE_LIST))'; \
    until [ -f "$$file" ] || [ "$$file" = "$${file#* }" ]; do file=$${file#* }; done; \
    root=$$(cd "$$(dirname "$$file")/../../../.." && pwd); \
    link=bin/stan_math_gpu_$$(echo "$$root" | cksum | cut -d ' ' -f 1); \
    mkdir -p bin && { [ -e $$link ] || ln -s "$$root" $$link; } && echo $$link))
endif
SMG_HERE := $(SMG_ROOT)/stan/math/gpu/cmdstan

# The R package names this header only so that cmdstanr builds a model again.
ifneq ($(filter %/stan_math_gpu_rebuild.hpp,$(USER_HEADER)),)
  override USER_HEADER := $(SMG_HERE)/no_user_header.hpp
endif

# A switch's value if it is on, and else nothing.
SMG_IF_ON = $(foreach word,$(shell echo '$(subst ',,$(strip $($1)))' | tr 'A-Z ' a-z_),$(or \
  $(filter true 1 yes on,$(word)),$(if $(filter false 0 no off,$(word)),, \
  $(error $1 is "$($1)"; use true or false))))

STAN_MATH_GPU ?= true
SMG_ON := $(strip $(call SMG_IF_ON,STAN_MATH_GPU))
SMG_AUTO := $(strip $(call SMG_IF_ON,STAN_MATH_GPU_AUTO))
SMG_REQUIRE := $(if $(strip $(call SMG_IF_ON,STAN_MATH_GPU_REQUIRE)),SMG_REQUIRE=1)
SMG_SWITCHES := $(SMG_REQUIRE) $(if $(strip $(call SMG_IF_ON,STAN_MATH_GPU_ANY_SIGNS)),SMG_ANY_SIGNS=1)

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

# A goal without its suffix, which may be BridgeStan's, and the C++ that its user gives CmdStan.
SMG_STEM = $(patsubst %_model.so,%,$(patsubst %.exe,%,$(patsubst %.hpp,%,$1)))
SMG_USER_HEADER = $(or $(filter-out $(SMG_HERE)/%,$(USER_HEADER)),$(wildcard $(dir $1)user_header.hpp))

# The goals that name the library, and those that get a device version.
SMG_MODELS := $(foreach goal,$(MAKECMDGOALS),$(if $(shell $(SMG_HERE)/uses_library.sh \
  '$(call SMG_STEM,$(goal)).stan' '$(call SMG_USER_HEADER,$(goal))' \
  $(STANCFLAGS)),$(goal)))
SMG_PROGRAMS := $(strip $(foreach goal,$(filter-out %.hpp,$(MAKECMDGOALS)),$(if \
  $(wildcard $(call SMG_STEM,$(goal)).stan),$(goal))))
SMG_AUTO_MODELS := $(if $(and $(SMG_ON),$(SMG_AUTO)),$(SMG_PROGRAMS))
SMG_PLAIN_MODELS := $(filter-out $(if $(SMG_ON),$(SMG_MODELS) $(SMG_AUTO_MODELS)),$(SMG_PROGRAMS))
ifneq ($(and $(SMG_REQUIRE),$(SMG_PLAIN_MODELS)),)
  $(error STAN_MATH_GPU_REQUIRE is set, but $(SMG_PLAIN_MODELS) would be built as plain Stan. \
    Set STAN_MATH_GPU_AUTO=true, and leave STAN_MATH_GPU on)
endif

# A model is built again when the library or a switch changes. A hidden file beside it
# holds the switches.
SMG_STAMP = $(dir $1).$(notdir $1).stan_math_gpu
SMG_STATE = $(if $(SMG_ON),on,off)$(if $(filter $1,$(SMG_AUTO_MODELS)), auto $(strip $(SMG_SWITCHES)))
define SMG_STAMP_RULES
  $1 $(if $(filter true,$(KEEP_OBJECT)),$(call SMG_STEM,$1).o): $(call SMG_STAMP,$1)
  $(call SMG_STAMP,$1): stan_math_gpu_always
	@echo '$(call SMG_STATE,$1)' | cmp -s - $$@ || echo '$(call SMG_STATE,$1)' > $$@
endef

define SMG_LIBRARY_RULES
  $1: CXXFLAGS_PROGRAM += -idirafter $(SMG_ROOT) \
    $(if $(SMG_ON),-DSTAN_MATH_GPU -DSTAN_MATH_GPU_LINKED -isystem $$(OPENCL),-DSTAN_MATH_GPU_OFF)
  $1: override LDLIBS += $(if $(SMG_ON),$$(if $$(filter $1,$$@),@$(call SMG_LINK_LIST,$1)) $$(STAN_MATH_GPU_LIBS))
  $1 $(if $(filter true,$(KEEP_OBJECT)),$(call SMG_STEM,$1).o): \
    $(call SMG_USER_HEADER,$1) $(shell find $(SMG_ROOT)/stan/math/gpu -type f)
endef

# Stan's header comes first, so that its precompiled form is used. CmdStan includes the
# user's header itself if the user has asked for --allow-undefined too. It runs stanc
# through $(WINE), so stanc's flags stay the user's.
SMG_INCLUDES = -include $(STAN)src/stan/model/model_header.hpp \
  -include $(SMG_ROOT)/stan/math/gpu/cmdstan.hpp \
  $(if $(findstring allow-undefined,$(STANCFLAGS)),,$(addprefix -include ,$(call SMG_USER_HEADER,$@)))
define SMG_FUNCTION_RULES
  $1: WINE := $(SMG_HERE)/run_stanc.sh
  $1: CXXFLAGS_PROGRAM += $$(SMG_INCLUDES)
endef

# With two versions of a model, gcc's usual budget for inlining runs out, which would slow
# Stan's own code.
SMG_INLINING = $(if $(findstring clang,$(CXX)),,--param=inline-unit-growth=100)
# stanc's optimiser hides loops and functions from the rewriter, so it gets C++ without that.
SMG_OPTIMISING = $(filter --O --O1 --Oexperimental,$(STANCFLAGS))
SMG_LINK_LIST = $(call SMG_STAMP,$1).link
define SMG_COMPILE_RULES
  .INTERMEDIATE: $1.hpp $(if $(filter true,$(KEEP_OBJECT)),,$1.o)
  $1.o: $1.hpp $3
	@echo ''
	@echo '--- Compiling C++ code$(if $3,$(SMG_COMMA) with a device version) ---'
	@rm -f $1.gpu.hpp
	$(if $3,$$(if $$(SMG_OPTIMISING),$$(WINE) $$(or $$(STANC),bin/stanc) \
	  $$(filter-out $$(SMG_OPTIMISING),$$(STANCFLAGS)) --o=$1.gpu.hpp $1.stan 2> /dev/null))
	$(SMG_SWITCHES) $(if $(filter $2,$(SMG_MODELS)),SMG_CALLS=1) \
	  $(SMG_HERE)/compile_model.sh '$3' $1.hpp $1.o $(call SMG_LINK_LIST,$2) \
	  $$(COMPILE.cpp) $$(CXXFLAGS_PROGRAM) $$(USER_INCLUDE) $$(SMG_INLINING)
endef
SMG_COMMA := ,

# The rewriter is named after its source, so checkouts and builds can share a CmdStan.
ifneq ($(strip $(SMG_AUTO_MODELS)),)
  SMG_REWRITER := bin/stan_math_gpu_rewriter_$(firstword \
    $(shell cat $(sort $(shell find $(SMG_ROOT)/stan/math/gpu -name '*.[ch]pp')) | cksum))
  $(SMG_REWRITER):
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -I $(SMG_ROOT) $(SMG_HERE)/rewriter/main.cpp -o $@.$$$$ && mv $@.$$$$ $@
endif

SMG_LINKED := $(sort $(SMG_MODELS) $(SMG_AUTO_MODELS))
SMG_STAMPED := $(sort $(SMG_LINKED) $(foreach goal,$(MAKECMDGOALS),$(if \
  $(wildcard $(call SMG_STAMP,$(goal))),$(goal))))
$(foreach model,$(SMG_STAMPED),$(eval $(call SMG_STAMP_RULES,$(model))))
$(foreach model,$(SMG_LINKED),$(eval $(call SMG_LIBRARY_RULES,$(model))))
$(foreach model,$(SMG_MODELS),$(eval $(call SMG_FUNCTION_RULES,$(model))))
$(foreach model,$(if $(SMG_ON),$(filter $(SMG_PROGRAMS),$(SMG_LINKED))),$(eval $(call \
  SMG_COMPILE_RULES,$(call SMG_STEM,$(model)),$(model),$(if $(SMG_AUTO),$(SMG_REWRITER)))))

ifneq ($(SMG_STAMPED),)
  .PHONY: stan_math_gpu_always
endif
ifneq ($(strip $(SMG_MODELS)),)
  ifeq ($(wildcard $(addsuffix user_header.hpp,$(dir $(MAKECMDGOALS)))),)
    USER_HEADER ?= $(SMG_HERE)/no_user_header.hpp
  endif
endif
endif
