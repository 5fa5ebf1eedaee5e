# PIPELINE DEFINITION
# Name: plaudit-scoring
# Description: Analyse a file of reviews in parallel shards, with one version of a registered model.
# Inputs:
#    model: str [Default: 'models:/reviews@champion']
#    output: str [Default: '']
#    reviews: str [Default: 'data/starter/english.jsonl']
#    rows_per_shard: int [Default: 50000.0]
#    text_column: str [Default: '']
components:
  comp-delete-shards:
    executorLabel: exec-delete-shards
    inputDefinitions:
      parameters:
        output:
          parameterType: STRING
        run_id:
          parameterType: STRING
        status:
          isOptional: true
          parameterType: TASK_FINAL_STATUS
  comp-exit-handler-1:
    dag:
      tasks:
        pin-model:
          cachingOptions: {}
          componentRef:
            name: comp-pin-model
          inputs:
            parameters:
              model:
                componentInputParameter: pipelinechannel--model
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Pin the model
        steps:
          cachingOptions:
            enableCache: true
          componentRef:
            name: comp-steps
          dependentTasks:
          - pin-model
          inputs:
            parameters:
              model:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: pin-model
              output:
                componentInputParameter: pipelinechannel--output
              reviews:
                componentInputParameter: pipelinechannel--reviews
              rows_per_shard:
                componentInputParameter: pipelinechannel--rows_per_shard
              text_column:
                componentInputParameter: pipelinechannel--text_column
          taskInfo:
            name: Score the reviews
    inputDefinitions:
      parameters:
        pipelinechannel--model:
          parameterType: STRING
        pipelinechannel--output:
          parameterType: STRING
        pipelinechannel--reviews:
          parameterType: STRING
        pipelinechannel--rows_per_shard:
          parameterType: NUMBER_INTEGER
        pipelinechannel--text_column:
          parameterType: STRING
  comp-for-loop-1:
    dag:
      outputs:
        artifacts:
          pipelinechannel--score-scored:
            artifactSelectors:
            - outputArtifactKey: scored
              producerSubtask: score
      tasks:
        score:
          cachingOptions: {}
          componentRef:
            name: comp-score
          inputs:
            artifacts:
              files:
                componentInputArtifact: pipelinechannel--shard-files
            parameters:
              model:
                componentInputParameter: pipelinechannel--model
              shard:
                componentInputParameter: pipelinechannel--shard-Output-loop-item
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Score
    inputDefinitions:
      artifacts:
        pipelinechannel--shard-files:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        pipelinechannel--model:
          parameterType: STRING
        pipelinechannel--shard-Output:
          parameterType: LIST
        pipelinechannel--shard-Output-loop-item:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        pipelinechannel--score-scored:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
  comp-merge:
    executorLabel: exec-merge
    inputDefinitions:
      artifacts:
        scored:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isArtifactList: true
      parameters:
        model:
          parameterType: STRING
        output:
          parameterType: STRING
        shards:
          parameterType: LIST
    outputDefinitions:
      artifacts:
        results:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        statuses:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
  comp-pin-model:
    executorLabel: exec-pin-model
    inputDefinitions:
      parameters:
        model:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: STRING
  comp-score:
    executorLabel: exec-score
    inputDefinitions:
      artifacts:
        files:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        model:
          parameterType: STRING
        shard:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        scored:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
  comp-shard:
    executorLabel: exec-shard
    inputDefinitions:
      parameters:
        output:
          parameterType: STRING
        reviews:
          parameterType: STRING
        rows_per_shard:
          parameterType: NUMBER_INTEGER
        run_id:
          parameterType: STRING
        text_column:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        files:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        Output:
          parameterType: LIST
  comp-steps:
    dag:
      tasks:
        for-loop-1:
          componentRef:
            name: comp-for-loop-1
          dependentTasks:
          - shard
          inputs:
            artifacts:
              pipelinechannel--shard-files:
                taskOutputArtifact:
                  outputArtifactKey: files
                  producerTask: shard
            parameters:
              pipelinechannel--model:
                componentInputParameter: model
              pipelinechannel--shard-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: shard
          iteratorPolicy:
            parallelismLimit: 16
          parameterIterator:
            itemInput: pipelinechannel--shard-Output-loop-item
            items:
              inputParameter: pipelinechannel--shard-Output
          taskInfo:
            name: for-loop-1
        merge:
          cachingOptions: {}
          componentRef:
            name: comp-merge
          dependentTasks:
          - for-loop-1
          - shard
          inputs:
            artifacts:
              scored:
                taskOutputArtifact:
                  outputArtifactKey: pipelinechannel--score-scored
                  producerTask: for-loop-1
            parameters:
              model:
                componentInputParameter: model
              output:
                componentInputParameter: output
              shards:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: shard
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Merge
        shard:
          cachingOptions: {}
          componentRef:
            name: comp-shard
          inputs:
            parameters:
              output:
                componentInputParameter: output
              reviews:
                componentInputParameter: reviews
              rows_per_shard:
                componentInputParameter: rows_per_shard
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              text_column:
                componentInputParameter: text_column
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: Shard
    inputDefinitions:
      parameters:
        model:
          parameterType: STRING
        output:
          parameterType: STRING
        reviews:
          parameterType: STRING
        rows_per_shard:
          parameterType: NUMBER_INTEGER
        text_column:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-delete-shards:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - delete_shards
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef delete_shards(output: str, run_id: str, status: PipelineTaskFinalStatus)\
          \ -> None:\n    \"\"\"Delete the shards that this run wrote beside `output`.\"\
          \"\"\n    from plaudit.kubeflow import delete_shards as delete_run_shards\n\
          \n    delete_run_shards(output, run_id)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-merge:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - merge
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef merge(\n    shards: list[str],\n    model: str,\n    output:\
          \ str,\n    scored: Input[list[Dataset]],\n    results: Output[Dataset],\n\
          \    statuses: Output[Metrics],\n) -> None:\n    \"\"\"Join the results\
          \ in input order.\"\"\"\n    from plaudit.kubeflow import merge_shards\n\
          \n    statuses.metadata.update(merge_shards(shards, output, scored, results))\n\
          \    results.metadata[\"model\"] = model\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-pin-model:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - pin_model
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef pin_model(model: str) -> str:\n    \"\"\"Resolve an alias to\
          \ a version, so that a promotion during the run cannot mix two models.\"\
          \"\"\n    from plaudit.kubeflow import resolve_model_uri\n\n    return resolve_model_uri(model)\n\
          \n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
    exec-score:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - score
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef score(shard: str, model: str, files: Input[Dataset], scored:\
          \ Output[Dataset]) -> None:\n    \"\"\"Analyse a shard with one version\
          \ of a model.\"\"\"\n    from plaudit.kubeflow import score_shard\n\n  \
          \  score_shard(shard, model, files, scored)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        - name: LOKY_MAX_CPU_COUNT
          value: '2'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 2.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '2'
          resourceMemoryRequest: 2Gi
    exec-shard:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - shard
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef shard(\n    reviews: str,\n    output: str,\n    rows_per_shard:\
          \ int,\n    text_column: str,\n    run_id: str,\n    files: Output[Dataset],\n\
          ) -> list[str]:\n    \"\"\"Split the reviews into shards, and return a JSON\
          \ description of each.\"\"\"\n    from plaudit.kubeflow import write_shards\n\
          \n    return write_shards(reviews, output, rows_per_shard, text_column,\
          \ run_id, files)\n\n"
        env:
        - name: OMP_NUM_THREADS
          value: '1'
        - name: LOKY_MAX_CPU_COUNT
          value: '1'
        image: plaudit:0.1.0
        resources:
          cpuRequest: 1.0
          memoryRequest: 2.147483648
          resourceCpuRequest: '1'
          resourceMemoryRequest: 2Gi
pipelineInfo:
  description: Analyse a file of reviews in parallel shards, with one version of a
    registered model.
  displayName: Plaudit batch scoring
  name: plaudit-scoring
root:
  dag:
    tasks:
      delete-shards:
        cachingOptions: {}
        componentRef:
          name: comp-delete-shards
        dependentTasks:
        - exit-handler-1
        inputs:
          parameters:
            output:
              componentInputParameter: output
            run_id:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            status:
              taskFinalStatus:
                producerTask: exit-handler-1
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 2.0
          backoffMaxDuration: 3600s
          maxRetryCount: 2
        taskInfo:
          name: Delete shards
        triggerPolicy:
          strategy: ALL_UPSTREAM_TASKS_COMPLETED
      exit-handler-1:
        componentRef:
          name: comp-exit-handler-1
        inputs:
          parameters:
            pipelinechannel--model:
              componentInputParameter: model
            pipelinechannel--output:
              componentInputParameter: output
            pipelinechannel--reviews:
              componentInputParameter: reviews
            pipelinechannel--rows_per_shard:
              componentInputParameter: rows_per_shard
            pipelinechannel--text_column:
              componentInputParameter: text_column
        taskInfo:
          name: Scoring
  inputDefinitions:
    parameters:
      model:
        defaultValue: models:/reviews@champion
        description: A registry URI. An alias is resolved to a version once, at the
          start.
        isOptional: true
        parameterType: STRING
      output:
        defaultValue: ''
        description: 'The s3:// location for the results: JSON Lines, or CSV or Parquet
          by its suffix. Empty keeps them only as the last step''s artifact.'
        isOptional: true
        parameterType: STRING
      reviews:
        defaultValue: data/starter/english.jsonl
        description: The s3:// location of CSV, Excel, JSON, Parquet or text. The
          default is the starter data.
        isOptional: true
        parameterType: STRING
      rows_per_shard:
        defaultValue: 50000.0
        description: How many reviews each scoring step takes.
        isOptional: true
        parameterType: NUMBER_INTEGER
      text_column:
        defaultValue: ''
        description: The column that holds the review. Empty finds it.
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-delete-shards:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-merge:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-pin-model:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-score:
          secretAsEnv:
          - keyToEnv:
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            optional: false
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
        exec-shard:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: PLAUDIT_CHECKPOINTS
              secretKey: PLAUDIT_CHECKPOINTS
            optional: true
            secretName: plaudit
            secretNameParameter:
              runtimeValue:
                constant: plaudit
# Plaudit checksum: bcfc6f898fe8460e6a89926c85974ffee936ab066218bf02c57247a215be497f
