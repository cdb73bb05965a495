# A local Galaxy that contacts no outside host. servers.sh fills in the variables.
galaxy:
  data_dir: $STATE/data
  database_connection: sqlite:///$STATE/galaxy.sqlite?isolation_level=IMMEDIATE&timeout=120
  galaxy_infrastructure_url: $GALAXY_URL
  tool_config_file: $STATE/tools.xml
  admin_users: planemo@galaxyproject.org
  bootstrap_admin_api_key: $ADMIN_KEY
  id_secret: $ADMIN_KEY
  log_level: INFO

  # The default data tables, sheds and resolvers all download something.
  tool_data_table_config_path: $STATE/tables.xml
  tool_sheds_config_file: $STATE/sheds.xml
  dependency_resolvers: [$RESOLVER]
  conda_auto_init: false
  conda_auto_install: false
  conda_ensure_channels: conda-forge
  enable_mulled_containers: false
  involucro_auto_init: false
  tool_training_recommendations: false

  # Without celery, every upload and metadata step imports Galaxy anew.
  enable_celery_tasks: true
  metadata_strategy: directory_celery
  amqp_internal_connection: sqlalchemy+sqlite:///$STATE/control.sqlite?isolation_level=IMMEDIATE&timeout=120
  job_handler_monitor_sleep: 0.2
  workflow_monitor_sleep: 0.2
  check_job_script_integrity: false
  job_config:
    runners:
      local: {load: "galaxy.jobs.runners.local:LocalJobRunner", workers: 2}
    execution:
      default: local
      environments:
        local:
          runner: local
          shared_home_dir: $STATE/home
          env:
            - file: $STATE/blas.sh
            # Tool jobs get the project's libraries, and Galaxy's own jobs keep Galaxy's.
            - execute: '[ "$_use_framework_galaxy" = True ] || GALAXY_VIRTUAL_ENV="$TOOL_VENV"'
