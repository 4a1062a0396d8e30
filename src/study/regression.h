/* Straight lines by least squares, from points that come one at a time. */
#pragma once

/* The means, and the sums of products about them. Zero-initialise before use. */
typedef struct {
  int count;
  double x, y, xx, xy, yy;
} Regression;

/* A point that is not finite is left out. */
void regression_add(Regression *regression, double x, double y);

/* What the points do not determine is NaN. */
typedef struct {
  double intercept, slope, slope_error; /* the last is a standard error */
  double scatter;                       /* the standard deviation of y about the line */
  double r_squared;
} Trend;

/* It takes three points, since two would test nothing, and their x must differ. */
Trend regression_line(const Regression *regression);

/* One point will do. It has no r_squared. */
Trend regression_through_origin(const Regression *regression);
