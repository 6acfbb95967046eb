SHADERHONE ?= shaderhone
SHADERS = lit.vert lit.frag

all: $(SHADERS:%=out/%.stamp)

# An unchanged output keeps its timestamp, so a stamp file records that the step ran.
out/%.stamp: ../shaders/%
	$(SHADERHONE) optimize --depfile out/$*.d --depfile-target $@ -o out/$* $<
	@touch $@

-include $(SHADERS:%=out/%.d)

.PHONY: all
