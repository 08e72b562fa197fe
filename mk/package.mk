TARBALL := $(BUILD)/seamcarve-$(VERSION).tar.gz

# The same commit gives the same bytes: git dates the files by it, and gzip -n adds no time.
dist: ## Pack the last commit as build/seamcarve-VERSION.tar.gz
	@test -e .git || { echo 'make dist needs a git checkout.' >&2; false; }
	@git diff --quiet HEAD || echo 'Changes that are not committed are left out.' >&2
	@mkdir -p $(BUILD)
	git -c tar.umask=022 archive --prefix=seamcarve-$(VERSION)/ -o $(TARBALL:.gz=) HEAD
	gzip -9nf $(TARBALL:.gz=)

DEB_STAGE := $(BUILD)/deb/debian/seamcarve

deb: all ## Make build/seamcarve_VERSION_ARCH.deb
	@command -v dpkg-shlibdeps >/dev/null || { echo 'make deb needs dpkg-dev.' >&2; false; }
	rm -rf $(BUILD)/deb
	@$(MAKE) -s install DESTDIR='$(abspath $(DEB_STAGE))' PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) ZSHDIR=/usr/share/zsh/vendor-completions
	scripts/pack-deb $(DEB_STAGE) $(VERSION) $(BUILD)
	rm -rf $(BUILD)/deb

test-install: ## As root: install from a clone, the tarball and the .deb, use each, and remove it
	@scripts/install-debs git man-db dpkg-dev
	MAKEFLAGS= scripts/check-install

.PHONY: dist deb test-install
