#include "scene/values.h"

#include "base/text.h"
#include "model/settings.h"

#include <math.h>
#include <string.h>

size_t parameter_size(const Parameter *parameter) {
  static const size_t sizes[] = {
      [PARAMETER_NUMBER] = sizeof(double),        [PARAMETER_INTEGER] = sizeof(int),
      [PARAMETER_PAIR] = sizeof(double[2]),       [PARAMETER_VECTOR] = sizeof(double[3]),
      [PARAMETER_SIZE] = sizeof(int[2]),          [PARAMETER_CHOICE] = sizeof(int),
      [PARAMETER_CHOICES] = sizeof(int),          [PARAMETER_PATH] = PATH_CAPACITY,
      [PARAMETER_NAME] = NAME_CAPACITY,           [PARAMETER_RAMP] = sizeof(Ramp),
      [PARAMETER_BACKGROUND] = sizeof(Background)};
  return sizes[parameter->type];
}

static bool is_word(const Value *value, const char *word) {
  return value->kind == VALUE_TEXT && strcasecmp(value->text, word) == 0;
}

static bool read_number(const Parameter *parameter, const Value *value, double *number,
                        Error *error) {
  if (value->kind != VALUE_TEXT)
    return REJECT_AT(error, value->place, "%s needs a number here", parameter->key);
  if (!text_to_number(value->text, number))
    return REJECT_AT(error, value->place, "%s needs a number, not '%.60s'%s", parameter->key,
                     value->text,
                     strchr(value->text, ',')
                         ? "; write decimals with a point, as in 2.5, and no other separators"
                         : "");
  if (*number < parameter->minimum || *number > parameter->maximum)
    return REJECT_AT(error, value->place, "%s is %.60s, but must be from %.10g to %.10g%s%s",
                     parameter->key, value->text, parameter->minimum, parameter->maximum,
                     *parameter->unit ? " " : "", parameter->unit);
  return true;
}

static bool read_integer(const Parameter *parameter, const Value *value, int *integer,
                         Error *error) {
  double number;
  if (!read_number(parameter, value, &number, error)) return false;
  *integer = (int)number;
  return number == *integer ||
         REJECT_AT(error, value->place, "%s needs a whole number, not '%.60s'", parameter->key,
                   value->text);
}

static bool check_list(const Parameter *parameter, const Value *value, int count, Error *error) {
  if (value->kind != VALUE_LIST)
    return REJECT_AT(error, value->place, "%s needs a list of %d numbers in [square brackets]",
                     parameter->key, count);
  return value->count == count ||
         REJECT_AT(error, value->place, "%s needs %d numbers, not %d%s", parameter->key, count,
                   value->count,
                   value->count > count ? "; write decimals with a point, as in 2.5" : "");
}

static bool read_numbers(const Parameter *parameter, const Value *value, int count, double *numbers,
                         Error *error) {
  if (!check_list(parameter, value, count, error)) return false;
  for (const Value *item = value->first; item; item = item->next)
    if (!read_number(parameter, item, numbers++, error)) return false;
  return true;
}

static bool read_choice(const Parameter *parameter, const Value *value, int *choice, Error *error) {
  const char *word = value->kind == VALUE_TEXT ? value->text : "a list";
  const int truth = text_choice("false|true|off|on", word); // YAML's other ways to say no and yes
  *choice = strcmp(parameter->unit, "no|yes") == 0 && truth >= 0
                ? truth % 2
                : text_choice(parameter->unit, word);
  return *choice >= 0 || REJECT_AT(error, value->place, "%s is one of %s, not '%.60s'",
                                   parameter->key, parameter->unit, word);
}

static bool read_choices(const Parameter *parameter, const Value *value, int *bits, Error *error) {
  const bool list = value->kind == VALUE_LIST;
  *bits = 0;
  for (const Value *item = list ? value->first : value; item; item = list ? item->next : NULL) {
    int choice;
    if (!read_choice(parameter, item, &choice, error)) return false;
    *bits |= 1 << choice;
  }
  return true;
}

// Relative to the scene file that holds it.
static bool read_path(const Parameter *parameter, const Value *value, char *path, Error *error) {
  if (value->kind != VALUE_TEXT)
    return REJECT_AT(error, value->place, "%s needs a file's name", parameter->key);
  const char *source = value->place.source;
  const int folder_length =
      value->place.line && *value->text != '/' ? (int)(path_name(source) - source) : 0;
  memset(path, 0, PATH_CAPACITY);
  return snprintf(path, PATH_CAPACITY, "%.*s%s", folder_length, source, value->text) <
             PATH_CAPACITY - 16 ||
         REJECT_AT(error, value->place, "%s is too long", parameter->key);
}

static bool read_name(const Parameter *parameter, const Value *value, char *name, Error *error) {
  memset(name, 0, NAME_CAPACITY);
  return (value->kind == VALUE_TEXT &&
          snprintf(name, NAME_CAPACITY, "%s", value->text) < NAME_CAPACITY) ||
         REJECT_AT(error, value->place, "%s needs the name of one of the scene's objects",
                   parameter->key);
}

static bool read_ramp(const Parameter *parameter, const Value *value, Ramp *ramp, Error *error) {
  if (value->kind != VALUE_LIST || value->count < 1 || value->count > MAX_RAMP_STOPS)
    return REJECT_AT(error, value->place, "%s needs a list of 1 to %d rows, each [kelvin, r, g, b]",
                     parameter->key, MAX_RAMP_STOPS);
  ramp->count = 0;
  for (const Value *row = value->first; row; row = row->next, ramp->count++) {
    double *stop = ramp->stops[ramp->count];
    if (!read_numbers(parameter, row, 4, stop, error)) return false;
    if (fmin(fmin(stop[1], stop[2]), stop[3]) < 0)
      return REJECT_AT(error, row->place, "%s has a negative colour", parameter->key);
    if (ramp->count && stop[0] < ramp->stops[ramp->count - 1][0])
      return REJECT_AT(error, row->place, "%s must be in order of rising temperature",
                       parameter->key);
  }
  return true;
}

static bool read_background(const Parameter *parameter, const Value *value, Background *background,
                            Error *error) {
  *background =
      (Background){value->kind == VALUE_LIST ? BACKGROUND_COLOUR : BACKGROUND_TRANSPARENT, {0}};
  if (value->kind == VALUE_LIST)
    return read_numbers(parameter, value, 3, background->colour, error);
  return is_word(value, "transparent") ||
         REJECT_AT(error, value->place, "%s is `transparent` or [r, g, b]", parameter->key);
}

static void store_auto(const Parameter *parameter, void *field) {
  memset(field, 0, parameter_size(parameter));
  if (parameter->type == PARAMETER_NUMBER || parameter->type == PARAMETER_VECTOR)
    *(double *)field = NAN;
  else
    *(int *)field = AUTO;
}

bool parameter_store(const Parameter *parameter, const Value *value, void *settings, Error *error) {
  void *field = (char *)settings + parameter->offset;
  if (value_is_blank(value))
    return REJECT_AT(error, value->key_place, "%s has no value", parameter->key);
  if (parameter->flags & AUTOMATIC && is_word(value, "auto")) {
    store_auto(parameter, field);
    return true;
  }
  double *numbers = field;
  int *integers = field;
  switch (parameter->type) {
  case PARAMETER_NUMBER:
    return read_number(parameter, value, numbers, error);
  case PARAMETER_INTEGER:
    return read_integer(parameter, value, integers, error);
  case PARAMETER_PAIR:
    return read_numbers(parameter, value, 2, numbers, error) &&
           (numbers[0] <= numbers[1] ||
            REJECT_AT(error, value->place, "%s needs the lower number first", parameter->key));
  case PARAMETER_VECTOR:
    return read_numbers(parameter, value, 3, numbers, error);
  case PARAMETER_SIZE:
    return check_list(parameter, value, 2, error) &&
           read_integer(parameter, value->first, &integers[0], error) &&
           read_integer(parameter, value->first->next, &integers[1], error);
  case PARAMETER_CHOICE:
    return read_choice(parameter, value, integers, error);
  case PARAMETER_CHOICES:
    return read_choices(parameter, value, integers, error);
  case PARAMETER_PATH:
    return read_path(parameter, value, field, error);
  case PARAMETER_NAME:
    return read_name(parameter, value, field, error);
  case PARAMETER_RAMP:
    return read_ramp(parameter, value, field, error);
  case PARAMETER_BACKGROUND:
    return read_background(parameter, value, field, error);
  }
  return false;
}
