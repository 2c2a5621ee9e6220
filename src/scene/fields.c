#include "scene/fields.h"

#include "scene/catalogue.h"
#include "sim/method.h"

typedef void (*Visit)(void *context, const Field *field);

static void visit_table(Field field, const void *settings, Visit visit, void *context) {
  for (; field.parameter->key; field.parameter++) {
    field.value = (const char *)settings + field.parameter->offset;
    visit(context, &field);
  }
}

void scene_visit(const Scene *scene, Visit visit, void *context) {
  for (const Parameter *const *table = SCENE_TABLES; *table; table++)
    visit_table((Field){"", "", *table, NULL}, scene, visit, context);
  for (const Collection *collection = COLLECTIONS; collection->key; collection++)
    for (int index = 0; index < collection_count(scene, collection); index++) {
      const void *item = collection_item(scene, collection, index);
      visit_table((Field){collection->key, item, collection->table, NULL}, item, visit, context);
    }
  for (const Layer *layer = scene->layers; layer < scene->layers + scene->layer_count; layer++)
    visit_table((Field){"layers", layer->name, layer->method->parameters, NULL}, layer->settings,
                visit, context);
}
