# The subject model is part of the library. With MODEL=0 subjects are found by colour alone.
MODEL_FILE := src/core/analyse/subject.model
MODEL_OBJECT := $(call objects,src/core/analyse/network.c)
MODEL_STAMP := $(BUILD)/generated/model-$(if $(filter 0,$(MODEL)),off,on)

ifeq ($(MODEL),0)
LACKS += 'the subject model (MODEL=0): subjects are found by colour alone'
else
$(MODEL_OBJECT): SC_CPPFLAGS += -DSC_MODEL_FILE='"$(MODEL_FILE)"'
$(MODEL_OBJECT): $(MODEL_FILE)
endif

# So that a change of the switch takes effect.
$(MODEL_OBJECT): $(MODEL_STAMP) $(if $(wildcard $(MODEL_STAMP)),,model-changed)
$(MODEL_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/model-o* && touch $@

.PHONY: model-changed
