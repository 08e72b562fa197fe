# The face detector's tables are made from OpenCV's cascades, in the folder that CASCADES names.
# With CASCADES=none the build needs neither them nor Python, and no face is ever found.
CASCADES ?= /usr/share/opencv4/lbpcascades
CASCADE_TABLES := $(BUILD)/generated/cascades.c
LIB_OBJECTS += $(call objects,$(if $(filter none,$(CASCADES)),src/stubs/cascades.c,$(CASCADE_TABLES)))
LACKS += $(if $(filter none,$(CASCADES)),'face cascades (CASCADES=none): no face is found')

# A wildcard, so that the script gets to say what is missing and where to find it.
$(CASCADE_TABLES): scripts/embed_cascades.py THIRD-PARTY $(wildcard $(CASCADES)/*face*.xml)
	@mkdir -p $(@D)
	$(call step,GEN) $(PYTHON) scripts/embed_cascades.py '$(CASCADES)' THIRD-PARTY > $@
