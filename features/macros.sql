-- A share with nothing under the line is missing, not 0.
CREATE OR REPLACE TEMP MACRO ratio(above, below) AS CASE WHEN below > 0 THEN above / below END;

-- The last year's rate minus that of the years before, given the last year and the total.
CREATE OR REPLACE TEMP MACRO change(last_cases, last_exposure, cases, exposure) AS
ratio(last_cases, last_exposure) - ratio(cases - last_cases, exposure - last_exposure);

-- Relative growth of the last year over the yearly mean of at least half a year before it.
CREATE OR REPLACE TEMP MACRO growth(last_year, total, years) AS
CASE WHEN years >= 1.5 THEN ratio(last_year, (total - last_year) / (years - 1)) - 1 END;

-- A rate that is left as its two counts, to be shrunk towards that of similar farms.
CREATE OR REPLACE TEMP MACRO counted(cases, exposure) AS
{'cases': cases::DOUBLE, 'exposure': exposure::DOUBLE};

-- The paper's weight of a visit: less if announced, and halved every `half_life` years.
CREATE OR REPLACE TEMP MACRO visit_weight(announced, days_old, half_life) AS
(if(announced, 0.8, 1) * greatest(pow(0.5, days_old / 365.25 / half_life), 1e-9))::DECIMAL(18, 12);
