# The two models are part of the library. With MODEL=0 subjects are found by colour alone, and no
# faces or writing.
MODEL_FOLDER := src/core/analyse
MODEL_OBJECT := $(call objects,src/core/analyse/network.c)
MODEL_STAMP := $(BUILD)/generated/model-$(if $(filter 0,$(MODEL)),off,on)

ifeq ($(MODEL),0)
LACKS += 'the models (MODEL=0): subjects are found by colour alone, and no faces or writing'
else
$(MODEL_OBJECT): SC_CPPFLAGS += -DSC_MODEL_FOLDER='"$(MODEL_FOLDER)"'
$(MODEL_OBJECT): $(wildcard $(MODEL_FOLDER)/*.model)
endif

# So that a change of the switch takes effect.
$(MODEL_OBJECT): $(MODEL_STAMP) $(if $(wildcard $(MODEL_STAMP)),,model-changed)
$(MODEL_STAMP):
	@mkdir -p $(@D) && rm -f $(@D)/model-o* && touch $@

.PHONY: model-changed
