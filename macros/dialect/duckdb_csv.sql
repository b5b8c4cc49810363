{# CSV. DuckDB's own detection gives up on a file with one odd line, so the header alone decides the layout. #}

{# The header is the line near the top that names the most roles. What stands above it is a title. #}
{% macro select_csv_layouts(files) -%}
    {%- set options = setting('csv_options') -%}
    {%- set known = roles() + setting('columns').values() | select | map('lower') | list -%}
    with tops as (
        select
            feature_audit_file as source_file,
            min_by(coalesce(line, ''), ordinality, {{ 50 + options.get('skip', 0) | int }}) as lines,
            bool_or(contains(line, '\"') and regexp_matches(line, '\\"[^",;\t|]')) as has_backslash_escapes,
            bool_or(contains(line, '"') and (strlen(line) - strlen(replace(line, '"', ''))) % 2 = 1) as has_open_quotes
        from read_csv(
            {{ file_arguments(files) }}, columns = {'line': 'varchar'}, header = false,
            {{ csv_options({'delim': '\x01', 'quote': '', 'escape': '', 'encoding': options.get('encoding', 'utf-8')}) }}
        ) with ordinality
        group by source_file
    ),

    headers as (
        select
            *,
            [
                len(list_intersect(regexp_split_to_array(lower(line), '["\s]*(^|[,;\t|]|$)["\s]*'), [{{ text_literals(known) | join(', ') }}]))
                + regexp_matches(line, '[^\s,;]')::int
                for line in lines
            ] as role_counts,
            {{ options.skip | int if 'skip' in options else 'list_position(role_counts, list_max(role_counts)) - 1' }} as skip,
            coalesce(lines[skip + 1], '') as header,
            list_max([
                (len(split(regexp_replace(header, '"[^"]*"', '', 'g'), mark)), mark = ',', mark) for mark in [',', ';', chr(9), '|']
            ])[3] as commonest_mark
        from tops
    )

    select source_file, to_json({
        'header': header,
        'options': {
            'skip': skip + 1,
            'delim': {{ text_literal(options.delim | replace('\\t', '\t')) if 'delim' in options else 'commonest_mark' }},
            'escape': if(has_backslash_escapes, '\', '"'),
            'parallel': not has_open_quotes
        }
    })::varchar as layout
    from headers
{%- endmacro %}


{# A layout's column names as they are written. #}
{% macro csv_header(layout) %}
    {% set quote = setting('csv_options').get('quote') or '"' %}
    {% set q, delim = modules.re.escape(quote), modules.re.escape(layout.options.delim) %}
    {% set names = [] %}
    {% for quoted, bare in modules.re.findall(
        ' *(?:' ~ q ~ '((?:[^' ~ q ~ ']|' ~ q * 2 ~ ')*)' ~ q ~ ' *|(.*?))' ~ delim,
        layout.header.rstrip(layout.options.delim ~ ' ') ~ layout.options.delim
    ) %}
        {% do names.append((quoted or bare) | replace(quote * 2, quote) | trim or 'column' ~ loop.index0) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# Only a cell that a line lacks is read as NULL, and a spare column catches one too many. So no line stops the run. #}
{% macro csv_reader(files, layout) -%}
    {%- set names, quoted, uses = [], [], {} -%}
    {%- for name in csv_header(layout) -%}
        {%- do names.append(name ~ ('_' ~ uses[name | lower] if name | lower in uses else '')) -%}
        {%- do quoted.append(duckdb_quote(names[-1])) -%}
        {%- do uses.update({name | lower: uses.get(name | lower, 0) + 1}) -%}
    {%- endfor -%}
    {%- set given = dict(setting('csv_options').items() | selectattr(0, 'in', ['quote', 'escape', 'comment', 'encoding'])) -%}
    {%- set cells = 'columns(* exclude (feature_audit_file, feature_audit_spare))' -%}
    {%- set blank = setting('csv_options').get('nullstr') -%}
    select
        nullif({{ cells if blank is none else 'nullif(' ~ cells ~ ', ' ~ text_literal(blank | string) ~ ')' }}, ''),
        feature_audit_file,
        case when {{ quoted[-1] }} is null or trim(feature_audit_spare) != '' then
            'its line has ' || if(feature_audit_spare is null, 'fewer', 'more') || ' cells than the header: '
            || nullif(left(trim(concat_ws({{ text_literal(layout.options.delim) }}, {{ quoted | join(', ') }}), e' \t,;|'), 100), '')
            || '. Correct or remove it. It may have been cut short'
        end as feature_audit_damage
    from read_csv(
        {{ file_arguments(files) }}, {{ text_columns(names + ['feature_audit_spare']) }}, header = false, null_padding = true,
        {{ csv_options(dict(dict(layout.options, quote='"', nullstr='\x01'), **given)) }}
    )
{%- endmacro %}


{# The strict mode refuses mixed line ends. Left alone, each of several buffers would hold 16 of the longest lines. #}
{% macro csv_options(options) -%}
    auto_detect = false, strict_mode = false, max_line_size = {{ limits().line_bytes }}, buffer_size = {{ 4 * limits().line_bytes }}
    {%- for name, value in options.items() %}, {{ name }} = {{ value if value is number else text_literal(value) }}{% endfor -%}
{%- endmacro %}
