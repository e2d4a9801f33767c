// Stands in for a test that @stdlib makes with eval, which a page's Content-Security-Policy would report.
module.exports = () => true;
