#include "compare/movie.h"

bool movie_open(Movie *movie, Report *report, const char *name, const int size_px[2], double fps) {
  snprintf(movie->name, sizeof movie->name, "%s", name);
  movie->format = format_for(name, report->error);
  if (movie->format && report_draft(report, name, &movie->draft))
    movie->video = movie->format->open_video(&movie->draft, size_px, fps, report->error);
  return movie->video;
}

bool movie_add(Movie *movie, const Image *image, Error *error) {
  return movie->format->add_frame(movie->video, image, error);
}

void movie_close(Movie *movie, Error *error) {
  if (movie->video) movie->format->close_video(movie->video, error);
  movie->video = NULL;
  draft_finish(&movie->draft, error);
}
