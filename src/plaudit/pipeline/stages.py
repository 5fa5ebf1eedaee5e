"""The definition of each stage, from which DVC, Kubeflow and `plaudit train` derive their graph."""

from plaudit.models import get_model_class
from plaudit.pipeline.graph import Input, Output, Resources, Stage

_MODEL_SECTIONS = ("experiments", "analyzers", "students")
_MODEL_INPUTS = tuple(Input("model", producer) for producer in ("train", "compose", "distil"))
_DATASET_INPUT = Input("data", "validate", lambda entry: [entry.dataset])
_START_INPUT = Input("start", "import-model", condition=lambda entry: bool(entry.start))
# DVC must not delete a model before retraining it, or the notes in its card would be lost.
_MODEL_OUTPUT = Output("out", "outputs/models/{name}", persist=True)
_VECTORS_OUTPUT = Output("out", "outputs/vectors/{name}")

# In topological order.
_STAGES = (
    Stage(
        name="ingest",
        description="Read a labelled data set and assign its splits.",
        function="ingest:run_ingest",
        sections=("datasets",),
        inputs=(),
        outputs=(Output("out", "outputs/datasets/{name}/ingested"),),
        reads_entry=True,
        list_sources=lambda dataset: dataset.get_sources().values(),
        resources=Resources(uses_s3=True),
    ),
    Stage(
        name="validate",
        description="Validate a data set with Great Expectations.",
        function="validate:run_validate",
        sections=("datasets",),
        inputs=(Input("data", "ingest"),),
        outputs=(
            Output("out", "outputs/datasets/{name}/validated"),
            Output("docs", "outputs/datasets/{name}/data-docs", page="index.html"),
        ),
    ),
    Stage(
        name="parse",
        description="Add dependency trees to a data set, for the models that read them.",
        function="parse:run_parse",
        sections=("datasets",),
        inputs=(Input("data", "validate"),),
        outputs=(Output("out", "outputs/datasets/{name}/parsed"),),
        parameters=("parser",),
        on_demand=True,
    ),
    Stage(
        name="ingest-corpus",
        description="Read a corpus of unlabelled reviews.",
        function="ingest:run_ingest_corpus",
        sections=("corpora",),
        inputs=(Input("data", "validate", lambda corpus: [corpus.dataset]),),
        outputs=(Output("out", "outputs/corpora/{name}/ingested"),),
        reads_entry=True,
        list_sources=lambda corpus: () if corpus.dataset else (corpus,),
        resources=Resources(uses_s3=True),
    ),
    Stage(
        name="validate-corpus",
        description="Validate a corpus with Great Expectations.",
        function="validate:run_validate",
        sections=("corpora",),
        inputs=(Input("data", "ingest-corpus"),),
        outputs=(
            Output("out", "outputs/corpora/{name}/validated"),
            Output("docs", "outputs/corpora/{name}/data-docs", page="index.html"),
        ),
    ),
    Stage(
        name="tokenize",
        description="Split a corpus into sentences of tokens.",
        function="tokenize:run_tokenize",
        sections=("corpora",),
        inputs=(Input("data", "validate-corpus"),),
        outputs=(Output("out", "outputs/corpora/{name}/tokenized"),),
    ),
    Stage(
        name="embed",
        description="Train word2vec on a corpus.",
        function="embed:run_embed",
        sections=("corpora",),
        inputs=(Input("data", "tokenize"),),
        outputs=(
            _VECTORS_OUTPUT,
            Output(
                "report",
                "outputs/corpora/{name}/word2vec",
                files=("neighbours.json",),
                metrics="metrics.json",
            ),
        ),
        reads_entry=True,
        resources=Resources(cpu_count=2),
    ),
    Stage(
        name="vectors",
        description="Import pretrained word vectors from a file or a spaCy pipeline.",
        function="vectors:run_vectors",
        sections=("vectors",),
        inputs=(),
        outputs=(_VECTORS_OUTPUT,),
        reads_entry=True,
        list_sources=lambda source: [source] if source else [],
        on_demand=True,
        resources=Resources(memory="3Gi", uses_s3=True),
    ),
    Stage(
        name="import-model",
        description="Copy the model that an entry continues from.",
        function="import_model:run_import_model",
        sections=("experiments", "students"),
        inputs=(_DATASET_INPUT,),
        outputs=(Output("out", "outputs/initial-models/{name}"),),
        reads_entry=True,
        list_sources=lambda entry: entry.list_start_sources(),
        is_volatile=lambda entry: entry.starts_from_registry,
        on_demand=True,
        resources=Resources(cpu_count=2, memory="4Gi", uses_s3=True, uses_mlflow=True),
    ),
    Stage(
        name="train",
        description="Train an experiment's model.",
        function="train:run_train",
        sections=("experiments",),
        inputs=(
            Input(
                "data",
                "validate",
                lambda experiment: [experiment.dataset],
                lambda experiment: not get_model_class(experiment.model).reads_trees,
            ),
            Input(
                "data",
                "parse",
                lambda experiment: [experiment.dataset],
                lambda experiment: get_model_class(experiment.model).reads_trees,
            ),
            Input("vectors", "vectors", lambda experiment: experiment.vector_names),
            Input("vectors", "embed", lambda experiment: experiment.vector_names),
            _START_INPUT,
        ),
        outputs=(_MODEL_OUTPUT,),
        reads_entry=True,
        resources=Resources(cpu_count=2, memory="6Gi", max_gpu_count=16, uses_s3=True),
    ),
    Stage(
        name="compose",
        description="Join an extractor and a polarity model into an analyzer.",
        function="compose:run_compose",
        sections=("analyzers",),
        inputs=(
            Input("extractor", "train", lambda analyzer: [analyzer.extractor]),
            Input("polarity", "train", lambda analyzer: [analyzer.polarity]),
        ),
        outputs=(_MODEL_OUTPUT,),
    ),
    Stage(
        name="distil",
        description="Train a student on a data set and on its teacher's labels for corpora.",
        function="distil:run_distil",
        sections=("students",),
        inputs=(
            Input("teacher", "train", lambda student: [student.teacher]),
            _DATASET_INPUT,
            Input("corpus", "validate-corpus", lambda student: student.corpora),
            _START_INPUT,
        ),
        outputs=(_MODEL_OUTPUT,),
        reads_entry=True,
        resources=Resources(cpu_count=2, memory="6Gi", max_gpu_count=1, uses_s3=True),
    ),
    Stage(
        name="evaluate",
        description="Score a model on its data set's test split.",
        function="evaluate:run_evaluate",
        sections=_MODEL_SECTIONS,
        inputs=(*_MODEL_INPUTS, _DATASET_INPUT),
        outputs=(
            Output(
                "out",
                "outputs/evaluations/{name}",
                ("report.json", "report.html", "mistakes.jsonl", "confusion.png", "curves.png"),
                metrics="metrics.json",
                plots={
                    "confusion.csv": {"template": "confusion", "x": "predicted", "y": "actual"},
                    "loss.csv": {"x": "epoch", "y": "loss"},
                    "development.csv": {"x": "epoch", "y": "score"},
                },
                page="report.html",
            ),
        ),
    ),
    Stage(
        name="register",
        description="Log a model to MLflow and add it to the registry.",
        function="register:run_register",
        sections=_MODEL_SECTIONS,
        inputs=(*_MODEL_INPUTS, Input("evaluation", "evaluate"), _DATASET_INPUT),
        outputs=(Output("out", "outputs/registered/{name}"),),
        resources=Resources(uses_mlflow=True, cached=False),
    ),
)
STAGES = {stage.name: stage for stage in _STAGES}
