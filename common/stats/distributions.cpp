#include "common/stats/distributions.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace benchpair::stats {

// `long double` differs between machines.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double t_critical(double confidence, double degrees_of_freedom) {
  const boost::math::students_t_distribution<double, InDouble> student(degrees_of_freedom);
  return quantile(complement(student, (1 - confidence) / 2));
}

double normal_critical(double confidence) {
  return boost::math::quantile(boost::math::normal(), (1 + confidence) / 2);
}

double fair_binomial_cdf(int count, int tosses) {
  return cdf(boost::math::binomial_distribution<double, InDouble>(tosses, 0.5), count);
}

}  // namespace benchpair::stats
