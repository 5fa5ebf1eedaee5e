PYTHON ?= python$(shell cat .python-version)
VENV := $(CURDIR)/.venv
INSTALLED := .venv/.installed

BUILDER ?= docker
IMAGE ?= plaudit:$(shell sed -n 's/^__version__ = "\(.*\)"/\1/p' src/plaudit/__init__.py)
IMAGE_FLAGS = --file docker/Dockerfile --build-arg GIT_COMMIT=$$(git describe --always --dirty --abbrev=40 --exclude='*') $(BUILD_FLAGS)

PYTEST := .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder
CI_MARKERS := end_to_end or servers or wheel

export PATH := $(VENV)/bin:$(PATH)
export DVC_NO_ANALYTICS := 1
# Every target works on demo or benchmark data, so none may reach a shared MLflow registry.
unexport $(filter MLFLOW_%,$(.VARIABLES))
LOCAL_MLFLOW := env -u MLFLOW_TRACKING_URI -u MLFLOW_REGISTRY_URI

.PHONY: run test-quick test test-integration test-slow bytecode lint generate papers sweeps install lock wheel images image-test

# Status 1 means that the gate rejected the candidate and kept the champion, which is not an error.
run: $(INSTALLED)
	plaudit check && dvc repro
	@plaudit register && printf '\nScores on the starter data. They show that the pipeline works and are no benchmark.\n\n'
	@plaudit results && printf '\nThe gate:\n\n'
	@plaudit promote reviews || test $$? = 1 && printf '\nAn example:\n\n'
	@plaudit analyze --text "The pasta was delicious, but our waiter was rude." && \
		printf '\nOpen MLflow with: $(if $(MLFLOW_TRACKING_URI)$(MLFLOW_REGISTRY_URI),$(LOCAL_MLFLOW) ).venv/bin/plaudit ui\n'

# tests/tiers.py assigns the markers. .ci/run also runs the tests that `make test` leaves out.
test-quick: bytecode
	$(PYTEST) -m 'not (integration or $(CI_MARKERS) or image)'

# mypy uses one core, so it runs beside the tests.
test: bytecode
	@$(MAKE) --no-print-directory --jobs 2 lint test-integration

test-integration: bytecode
	$(PYTEST) -m 'not ($(CI_MARKERS) or image)'

# Needs the servers and the browser that .ci/run installs.
test-slow: bytecode
	$(PYTEST) -m '$(CI_MARKERS)' --maxprocesses 2

# Where PYTHONDONTWRITEBYTECODE is set, each subprocess would compile the package again.
bytecode: $(INSTALLED)
	python -m compileall -q src

lint: $(INSTALLED)
	ruff check . && ruff format --check . && lint-imports --no-logo && mypy

# Regenerate dvc.yaml and pipelines/*.yaml from params.yaml and the stage graph.
generate: $(INSTALLED)
	plaudit check && plaudit kubeflow compile

# ROWS="rest14-asgcn ..." runs those rows of the tables alone.
papers: papers/params.yaml
	plaudit fetch papers && cd papers && targets=$$(plaudit check --targets $(ROWS)) && dvc repro $$targets
	@cd papers && plaudit results && plaudit check --targets $(ROWS) >/dev/null

sweeps: papers/params.yaml
	plaudit fetch papers && cd papers && python ../benchmarks/sweeps.py

# This project's stages watch the source, as the root's do.
papers/params.yaml: | $(INSTALLED)
	plaudit init papers --preset papers
	sed 's|^code: .*|code: ../src/plaudit|' presets/papers.yaml > $@

wheel: $(INSTALLED)
	rm -rf dist && python -m build --wheel

images: wheel
	$(BUILDER) build $(IMAGE_FLAGS) --tag $(IMAGE) .
	$(BUILDER) build $(IMAGE_FLAGS) --tag $(IMAGE)-gpu --build-arg TORCH_INDEX= --build-arg GPU=1 .

# Needs root, buildah and debootstrap, but no daemon and no image registry.
image-test: wheel
	docker/make-base.sh localhost/plaudit-base
	buildah build --isolation chroot --pull-never $(IMAGE_FLAGS) \
		--build-arg BASE_IMAGE=localhost/plaudit-base --tag localhost/plaudit-test .
	.venv/bin/pytest -m image

install: $(INSTALLED)

# The `dev` extra includes `all`. pip would compile on one core; like it, ignore files that fail.
.venv/.requirements: pyproject.toml constraints.txt
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --no-compile --constraint constraints.txt --editable '.[dev]'
	.venv/bin/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	.venv/bin/python -m plaudit.vectors.gensim_build
	touch $@

# The package includes these files for `plaudit init`. Copying them again needs no network.
$(INSTALLED): .venv/.requirements dvc.yaml params.yaml .gitignore .dvcignore .dvc/config \
		$(wildcard presets/* data/starter/* components/*.py pipelines/*.*)
	.venv/bin/pip install --quiet --no-index --no-deps --no-build-isolation --editable .
	touch $@

# Pin what is installed now. A local label, as in torch's +cpu, exists on no index.
lock:
	.venv/bin/pip freeze --exclude-editable --exclude gensim | sed 's/+.*//' > constraints.txt
