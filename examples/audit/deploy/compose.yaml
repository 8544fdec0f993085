services:
  db:
    image: postgres
    environment:
      POSTGRES_PASSWORD: ${DB_PASSWORD:-postgres}
  web:
    build: .
    env_file: web.env
